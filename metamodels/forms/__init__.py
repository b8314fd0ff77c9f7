"""The stored forms: what learners produce, as data that NumPy alone can evaluate."""

import importlib
import pkgutil

# A file may hold any form, so all of them register when the first is used.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
