# @package _global_
model: {attention: cls_am, relations: 32}
