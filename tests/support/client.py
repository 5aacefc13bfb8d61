"""client.c in PyOpenCL. Words: gpu or cpu, by-type, first, double. With none, PyOpenCL chooses the device."""

import array
import random
import sys

import pyopencl as cl

words = sys.argv[1:]
wanted = cl.device_type.GPU if "gpu" in words else cl.device_type.CPU if "cpu" in words else None
if wanted is None:
    context = cl.create_some_context(interactive=False)
elif "by-type" in words:
    context = cl.Context(dev_type=wanted)
else:
    platforms = cl.get_platforms()[: 1 if "first" in words else None]
    context = cl.Context([[device for platform in platforms for device in platform.get_devices(wanted)][0]])

salt = random.randrange(10**6)
index = "double" if "double" in words else "int"
source = f"kernel void work(global int* out) {{ {index} i = get_global_id(0); out[(int)i] = i * 3 + {salt}; }}"
numbers = array.array("i", [0] * 64)
queue = cl.CommandQueue(context)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
cl.Program(context, source).build(cache_dir=False).work(queue, (64,), None, buffer)
cl.enqueue_copy(queue, numbers, buffer)
if list(numbers) != [i * 3 + salt for i in range(64)]:
    sys.exit("checking the result failed")
print("computed on", queue.device.name)
