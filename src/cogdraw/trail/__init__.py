"""The alternating trail: ten printed circles, to be joined 1, A, 2, B and so on."""
