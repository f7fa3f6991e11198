# @package _global_
size: small
