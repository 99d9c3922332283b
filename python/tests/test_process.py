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

        # Whatever the machine's load, the signal comes once the library has begun to draw.
        draws, draw_views = threading.Semaphore(0), gnomon._c.gnr_draw_views
        gnomon._c.gnr_draw_views = lambda *arguments: (draws.release(), draw_views(*arguments))

        def interrupt():
            draws.acquire()
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt).start()
        try:
            scene.render({ENDLESS})
        except KeyboardInterrupt:
            print((scene.render() == before).all())

        # The interpreter then exits while a daemon thread draws, and with scenes in cycles.
        scene.cycle = scene
        other = gnomon.Scene(MODEL)
        draws = threading.Semaphore(0)
        threading.Thread(target=lambda: other.render({ENDLESS}), daemon=True).start()
        draws.acquire()
    """)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_ctrl_c_at_any_step_of_an_edit_leaves_it_whole_and_the_scene_unlocked(script):
    done = script("""
        import itertools, signal, sys, gnomon
        scene = gnomon.Scene(MODEL, size=(2, 2), device="cpu")
        crate = scene.objects[0]

        def interrupt_at(step):
            steps = itertools.count()
            sys.setprofile(lambda *_: next(steps) == step and signal.raise_signal(signal.SIGINT))
            return steps

        # A notebook keeps the last exception, and with it each frame that it passed through.
        kept = []
        for step in itertools.count(0, 3):
            copy = crate.copy()
            try:
                steps = interrupt_at(step)
                copy.remove()
                sys.setprofile(None)
                break
            except KeyboardInterrupt as interrupt:
                sys.setprofile(None)
                kept.append(interrupt)
            assert scene.info.instance_count == len(scene.instances)
        # The last edit ended before its signal was due, so none was lost.
        print(10 < next(steps) <= step, signal.getsignal(signal.SIGINT) is signal.default_int_handler)
    """)
    assert (done.stdout, done.stderr) == ("True True\n", "")


def test_ctrl_c_ends_the_wait_for_a_scene_that_another_thread_has(script):
    done = script("""
        import os, signal, threading, gnomon
        scene, is_held = gnomon.Scene(MODEL), threading.Event()

        def hold():
            with scene._locked():
                is_held.set()
                while signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                    os.sched_yield()
                os.kill(os.getpid(), signal.SIGINT)
                has_ended.wait()

        has_ended = threading.Event()
        threading.Thread(target=hold).start()
        is_held.wait()
        try:
            scene.objects
        except KeyboardInterrupt:
            has_ended.set()
        print(len(scene.objects))
    """)
    assert done.stdout == "2\n"


def test_a_finaliser_does_not_wait_for_a_fork(script):
    script("""
        import os, threading

        # This runs after gnomon's own preparation. It waits for another thread, as that of `logging` may.
        def free_on_another_thread():
            thread = threading.Thread(target=scenes.clear)
            thread.start()
            thread.join()

        os.register_at_fork(before=free_on_another_thread)
        import gnomon
        scenes = [gnomon.Scene(MODEL, size=(2, 2), device="cpu")]
        scenes[0].render()
        if os.fork() == 0:
            os._exit(0)
        os.wait()
        gnomon.render(MODEL, size=(2, 2), device="cpu")
        assert not any(device.litter for device in gnomon._devices._by_address.values())
    """)


def test_no_thread_outlives_a_build_for_a_forked_child_to_miss(script):
    done = script("""
        import os, time, numpy as np, gnomon
        triangles = np.random.default_rng(0).random((40_000, 1, 3)) + np.eye(3) / 100
        scenes = [gnomon.Scene(size=(2, 2), device="cpu", threads=threads) for threads in (8, 1)]
        before = set(os.listdir("/proc/self/task"))
        for scene in scenes:
            scene.add_mesh(triangles.reshape(-1, 3))
            depth = scene.render(show="depth")
        # The system lists a thread for a moment after it has been joined.
        while set(os.listdir("/proc/self/task")) - before:
            time.sleep(0.001)
        if os.fork() == 0:
            os._exit(0 if np.array_equal(scenes[0].render(show="depth"), depth) else 1)
        print(os.wait()[1])
    """)
    assert done.stdout == "0\n"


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
        import ctypes, os, sys, gnomon
        from gnomon._calls import run
        from gnomon._devices import use_device
        from gnomon._options import Options

        # Opening the device is enough, and spares lavapipe's compiler.
        def open_device(_):
            with use_device(Options(dict(device={usable[0].number}), sources=[MODEL])):
                pass

        run(open_device)
        # This stands for a driver's exit handler. Some hang if a child runs them.
        libc = ctypes.CDLL(None)
        libc.strdup.restype = ctypes.c_void_p
        libc.__cxa_atexit(libc.puts, ctypes.c_void_p(libc.strdup(b"handler")), None)
        if os.fork() == 0:
            try:
                gnomon.render(MODEL, device={usable[0].number})
            except gnomon.Error as error:
                print(error)
            print(gnomon.render(MODEL, size=(4, 4), device="cpu").shape)
            sys.exit(3)
        assert os.waitstatus_to_exitcode(os.wait()[1]) == 3
    """)
    assert 'get_context("spawn")' in done.stdout and done.stdout.endswith("(4, 4, 4)\nhandler\n")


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
