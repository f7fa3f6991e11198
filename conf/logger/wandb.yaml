name: wandb
project: facade
offline: false # also offline when no API key is found
