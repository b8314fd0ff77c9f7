import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

from metamodels.compiling import compile_all

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slassy.settings")

application = get_wsgi_application()
import_module("slassy.urls")  # now, so that no first request waits for it
compile_all()  # likewise; and the forked processes share Numba's memory

# A large answer is many small objects, and each collection on the way would scan all loaded modules.
gc.freeze()
gc.set_threshold(50_000)
