# @package _global_
transfer: false
