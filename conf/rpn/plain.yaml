# @package model
attention: null
attention_channels: mlp
