"""Signals, forks, exits and memory, each in an interpreter of its own."""

import subprocess
import sys

import gnomon
import pytest

# This would take days, so a test that ends has stopped it.
ENDLESS = "size=(256, 256), turntable=200, samples=64, sky_rays=1024, penumbra_rays=1024"


def test_ctrl_c_stops_a_render_and_leaves_the_scene_usable(script):
    done = script(f"""
        import os, signal, threading, gnomon
        scene = gnomon.Scene(MODEL, size=(16, 16))
        before = scene.render()
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            scene.render({ENDLESS})
        except KeyboardInterrupt:
            print((scene.render() == before).all())

        # The interpreter then exits while a daemon thread draws, and with scenes in cycles.
        scene.cycle = scene
        other = gnomon.Scene(MODEL)
        threading.Thread(target=lambda: other.render({ENDLESS}), daemon=True).start()
        threading.Event().wait(0.1)
    """)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_workers_draw_after_their_parent_has(script):
    done = script("""
        import multiprocessing, threading, gnomon

        def draw(view):
            return gnomon.render(MODEL, size=(16, 16), view=view, device="cpu", threads=4).tobytes()

        def draw_inherited(view):
            return scene.render(view=view).tobytes()

        def keep_drawing():
            while not finished.is_set():
                scene.render(view="left")

        if __name__ == "__main__":
            views = ["front", "top"]
            scene = gnomon.Scene(MODEL, size=(16, 16), view="back", device="cpu")
            scene.render()
            expected = list(map(draw, views))
            finished = threading.Event()
            busy = threading.Thread(target=keep_drawing)
            busy.start()
            with multiprocessing.get_context("fork").Pool(4) as pool:
                finished.set()
                busy.join()
                print(pool.map(draw, views * 4) == pool.map(draw_inherited, views * 4) == expected * 4)
            for method in "spawn", "forkserver":
                with multiprocessing.get_context(method).Pool(1) as pool:
                    print(pool.map(draw, views) == expected)
    """)
    assert done.stdout.split() == ["True"] * 3


def test_a_forked_child_leaves_its_parents_vulkan_alone(script):
    usable = [device for device in gnomon.devices()[:-1] if not device.missing]
    if not usable:
        pytest.skip("no Vulkan device")
    done = script(f"""
        import os, sys, gnomon
        from gnomon._calls import run
        from gnomon._devices import use_device
        from gnomon._options import Options

        # Opening the device is enough, and spares lavapipe's compiler.
        def open_device(_):
            with use_device(Options(dict(device={usable[0].number}), sources=[MODEL])):
                pass

        run(open_device)
        if os.fork() == 0:
            try:
                gnomon.render(MODEL, device={usable[0].number})
            except gnomon.Error as error:
                print(error)
            print(gnomon.render(MODEL, size=(4, 4), device="cpu").shape)
            sys.exit()
        assert os.wait()[1] == 0
    """)
    assert 'get_context("spawn")' in done.stdout and "(4, 4, 4)" in done.stdout


def test_with_no_driver_the_cpu_draws_also_after_a_fork(script):
    program = """
        import os, gnomon
        first = gnomon.render(MODEL, size=(8, 8))
        if os.fork() == 0:
            os._exit(0 if (gnomon.render(MODEL, size=(8, 8)) == first).all() else 1)
        print(os.wait()[1], [device.kind for device in gnomon.devices()])
    """
    done = script(program, VK_DRIVER_FILES="/nonexistent", VK_ICD_FILENAMES="/nonexistent")
    assert done.stdout == "0 ['CPU']\n"


def test_memory_is_flat_over_scenes(script):
    done = script(
        """
        import ctypes, gc, gnomon

        class Heap(ctypes.Structure):
            _fields_ = [("counts", ctypes.c_size_t * 10)]

        def measure(scenes):
            for i in range(scenes):
                scene = gnomon.Scene(MODEL, size=(2, 2), device="cpu", sky="studio", threads=1)
                scene.render(show=["depth", "ids"])
            gc.collect()
            heap = ctypes.CDLL(None).mallinfo2
            heap.restype = Heap
            counts = heap().counts
            return counts[4] + counts[7]  # The bytes in use, whether they are mapped apart or not.

        before = measure(100)
        print((measure(300) - before) / 300)
    """,
        PYTHONMALLOC="malloc",
    )
    # The allocator's and the interpreter's caches still fill, by less than the least thing that a scene owns.
    assert float(done.stdout) < 200


def test_the_module_runs_the_command():
    done = subprocess.run(
        [sys.executable, "-m", "gnomon", "--version"], capture_output=True, text=True, check=False
    )
    assert done.stdout == f"gnomon {gnomon.__version__}\n"
