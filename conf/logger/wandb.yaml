# Any other argument of wandb.init can be added, such as +logger.notes=TEXT.
name: wandb
project: ${oc.env:WANDB_PROJECT,facade}
entity: null
tags: null
offline: false # also offline when wandb has no credentials
