"""DeepWindows (Sun et al. 2022), and the Mask R-CNN that it is built on."""
