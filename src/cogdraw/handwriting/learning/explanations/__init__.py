"""Why the network classes a loop as it does: DeepSHAP, two-step TSR and CoMTE."""
