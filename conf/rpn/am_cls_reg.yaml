# @package model
attention: am_cls_reg
attention_channels: mlp
