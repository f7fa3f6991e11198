architecture: dense
