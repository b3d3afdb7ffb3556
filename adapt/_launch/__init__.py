"""`@kernel`: bind the arguments, flatten them, choose a device, pack and launch."""
