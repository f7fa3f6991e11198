# @package _global_
model: {attention: null, relations: 16}
