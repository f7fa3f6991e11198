# @package model
attention: cls_am
attention_channels: mlp
