# @package model
attention: cls_am_reg_am
attention_channels: mlp
