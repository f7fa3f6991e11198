# @package _global_
size: paper
