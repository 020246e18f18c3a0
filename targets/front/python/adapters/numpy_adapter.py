"""NumPy. Each function takes an array, and an array, a NumPy scalar or a Python number."""

import numpy as np

floormod = np.remainder
floordiv = np.floor_divide
truncmod = np.fmod
