"""Unpacks the zip for Windows, and uses it under wine. `./dev test-windows` builds it, and runs this
with an X server. The native program, build/acklab, says what the output must be."""

import atexit
import json
import os
import pty
import re
import select
import shutil
import signal
import struct
import subprocess
import tempfile
import termios
import tty
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NATIVE = ROOT / "build/acklab"
LESSON = ROOT / "tests/window/lesson.json"
CJK_FONT = Path("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc")
LIMIT_S = 600

# A warning about a bundled file begins with the place where acklab is installed.
SHARE_FOLDER = re.compile(rb"^.*/share/acklab/", re.MULTILINE)

# The Windows build has no server, and it says so where a lab would start.
HOW_TO_START_A_LAB = re.compile(rb"To start, run: acklab lab \S+")
NO_LABS = (b"This build of acklab cannot run a program, so a lab cannot start here. "
           b"Use acklab for Linux.")

SCRATCH = Path(tempfile.mkdtemp(prefix="acklab-wine-"))
DRIVE = SCRATCH / "prefix/drive_c"
ENVIRONMENT = {
    **os.environ,
    "LC_ALL": "C.UTF-8",
    "WINEPREFIX": str(SCRATCH / "prefix"),
    "WINEDEBUG": "-all",
    # With these, wine asks for no download, and adds nothing to the user's menus.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
    "XDG_DATA_HOME": str(SCRATCH / "native"),
}
for name in ("COLUMNS", "SDL_VIDEODRIVER"):
    ENVIRONMENT.pop(name, None)

# Each round answers a question, or takes every hint, and then presses Enter.
ANY_LESSON_TO_ITS_END = b"1\r\nhint\r\nhint\r\nhint\r\nhint\r\nhint\r\nhint\r\n\r\n" * 30


def run(*command, typed=b"", cwd=ROOT):
    return subprocess.run(command, input=typed, cwd=cwd, env=ENVIRONMENT, capture_output=True,
                          timeout=LIMIT_S)


def start(*command, **options):
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen(command, env=ENVIRONMENT, **{"cwd": ROOT, **quiet, **options})


def program(name="acklab.com"):
    return next(DRIVE.glob(f"Мои программы/*/{name}"))


def acklab(*arguments, **options):
    return run("wine", program(), *arguments, **options)


def xdotool(*arguments):
    result = run("xdotool", *arguments)
    result.check_returncode()
    return result.stdout.decode()


def data_folder():
    return next(DRIVE.glob("users/*/AppData/Roaming")) / "acklab"


def saved_entries(folder):
    progress = json.loads((folder / "progress.json").read_bytes())
    return [{key: value for key, value in entry.items() if key not in ("date", "file")}
            for entry in progress["entries"]]


def start_wine():
    """The server stays between commands. The first command sets up the prefix and starts wine's
    services, which must not inherit a pipe that a test reads."""
    start("wineserver", "--persistent=120").wait(LIMIT_S)
    assert start("wine", "cmd", "/c", "exit").wait(LIMIT_S) == 0


def stop_wine():
    run("wineserver", "--kill")
    run("wineserver", "--wait")


def setUpModule():
    atexit.register(shutil.rmtree, SCRATCH)
    atexit.register(stop_wine)
    DRIVE.parent.mkdir()
    start_wine()
    with zipfile.ZipFile(next(ROOT.glob("build-windows/*.zip"))) as archive:
        archive.extractall(DRIVE / "Мои программы")


class WineTest(unittest.TestCase):
    def setUp(self):
        shutil.rmtree(data_folder(), ignore_errors=True)
        shutil.rmtree(SCRATCH / "native", ignore_errors=True)

    def output_of(self, *arguments, **options):
        result = acklab(*arguments, **options)
        self.assertEqual((result.returncode, result.stderr.decode()), (0, ""))
        return result.stdout.decode()

    def error_of(self, *arguments, **options):
        result = acklab(*arguments, **options)
        self.assertEqual(result.returncode, 2)
        return result.stderr.decode()

    def assert_same_as_native(self, *arguments, **options):
        ours, native = acklab(*arguments, **options), run(NATIVE, *arguments, **options)
        self.assertTrue(native.stdout, native.stderr)
        self.assertEqual(ours.returncode, native.returncode)
        self.assertEqual(SHARE_FOLDER.sub(b"", ours.stderr), SHARE_FOLDER.sub(b"", native.stderr))
        expected = HOW_TO_START_A_LAB.sub(NO_LABS, native.stdout)
        for line, wanted in zip(ours.stdout.split(b"\n"), expected.split(b"\n")):
            self.assertEqual(line, wanted)
        self.assertEqual(len(ours.stdout), len(expected))


class Package(WineTest):
    def test_only_the_program_for_terminals_has_a_console(self):
        def subsystem(name):
            image = program(name).read_bytes()
            return struct.unpack_from("<H", image, struct.unpack_from("<I", image, 60)[0] + 92)[0]

        window, console = 2, 3
        self.assertEqual((subsystem("acklab.exe"), subsystem("acklab.com")), (window, console))

    def test_it_has_the_licences(self):
        found = {path.stem for path in program("licences").iterdir() if path.stat().st_size}
        self.assertLessEqual({"fonts", "libsdl2", "freetype", "cjson", "mingw-w64"}, found)

    def test_a_new_lesson_finds_its_schema(self):
        self.output_of("new", r"C:\new.json")
        link = json.loads((DRIVE / "new.json").read_bytes())["$schema"]
        self.assertRegex(link, r"^file:///C:/%D0%9C[^\\ ]*/share/acklab/lesson.schema.json$")
        self.assertEqual(program("share/acklab/lesson.schema.json").read_text(),
                         self.output_of("schema"))

    def test_it_says_that_it_cannot_talk_to_real_programs(self):
        for command in ("serve", "serve --no-window", "run poison-loop -- cmd",
                        "explore idempotent-retries -- cmd", "poison-loop -- cmd"):
            with self.subTest(command):
                self.assertIn("this build of acklab cannot", self.error_of(*command.split()))

    def test_it_makes_an_animation(self):
        self.output_of("render", LESSON, "--page", "2", "--size", "320x200", "--out", r"C:\a.gif")
        self.assertEqual((DRIVE / "a.gif").read_bytes()[:10], b"GIF89a" + struct.pack("<2H", 320, 200))


class SameOutput(WineTest):
    def test_the_report_and_trace_of_every_bundled_file(self):
        ids = sorted(path.stem for path in ROOT.glob("lessons/**/*.json"))
        self.assertGreater(len(ids), 25)
        for lesson in ids:
            for options in ([], ["--json"], ["--trace"]):
                with self.subTest(lesson=lesson, options=options):
                    self.assert_same_as_native("run", lesson, *options)

    def test_other_commands(self):
        for command in ("list", "explore idempotent-retries --json", "export poison-loop",
                        "run poison-loop --until 2h --set seed=5000000000"):
            with self.subTest(command):
                self.assert_same_as_native(*command.split())


class Progress(WineTest):
    def test_a_lesson_is_played_saved_and_read_back(self):
        self.assert_same_as_native("play", "forgotten-ack", "--seed", "1",
                                   typed=ANY_LESSON_TO_ITS_END)
        entries = saved_entries(data_folder())
        self.assertGreater(len(entries), 4)
        self.assertEqual(entries, saved_entries(SCRATCH / "native/acklab"))
        self.assert_same_as_native("list")
        self.assertIn("The forgotten ack", self.output_of("progress"))
        self.assertEqual({path.name for path in data_folder().iterdir()},
                         {"progress.json", "progress.lock"})

    def test_processes_that_save_at_once_lose_nothing(self):
        # Every process has started, and read the progress, before any gets its first answer.
        lessons = ["forgotten-ack", "auto-ack", "poison-loop", "broker-restart"]
        players = [start("wine", program(), "play", lesson, "--seed", "1", stdin=subprocess.PIPE,
                         stdout=subprocess.PIPE, stderr=subprocess.PIPE) for lesson in lessons]
        for player in players:
            os.read(player.stdout.fileno(), 1)
        for player in players:
            player.stdin.write(ANY_LESSON_TO_ITS_END)
            player.stdin.flush()
        for lesson, player in zip(lessons, players):
            self.assertEqual(player.communicate(timeout=LIMIT_S)[1], b"")
            run(NATIVE, "play", lesson, "--seed", "1", typed=ANY_LESSON_TO_ITS_END)
        self.assertGreater(len(saved_entries(data_folder())), 4 * len(lessons))
        self.assertCountEqual(saved_entries(data_folder()), saved_entries(SCRATCH / "native/acklab"))

    def test_the_temporary_file_of_a_killed_save_is_removed(self):
        data_folder().mkdir()
        (data_folder() / ".acklab-77.tmp").write_text("{")
        (data_folder() / ".acklab-mine.tmp").write_text("keep")
        self.output_of("list")
        self.assertEqual([path.name for path in data_folder().iterdir()], [".acklab-mine.tmp"])


class Paths(WineTest):
    def test_cyrillic_backslashes_and_spaces(self):
        folder = DRIVE / "Мои уроки/day one"
        folder.mkdir(parents=True)
        path = r"C:\Мои уроки\day one\урок 授業.json"
        self.output_of("new", path)
        self.assertEqual([file.name for file in folder.iterdir()], ["урок 授業.json"])
        self.assertIn(path, self.error_of("new", path))
        self.assertIn("урок 授業", self.output_of("list", "C:\\Мои уроки\\day one\\"))
        self.output_of("check", r"..\day one\урок 授業.json", cwd=folder)
        self.output_of("play", path, typed=ANY_LESSON_TO_ITS_END)
        self.assertEqual({entry["lesson"] for entry in saved_entries(data_folder())}, {"урок 授業"})

    def test_a_star_names_several_files(self):
        (DRIVE / "stars").mkdir()
        for name in ("a.json", "б.json"):
            (DRIVE / "stars" / name).write_text("{,")
        errors = self.error_of("check", r"C:\stars\*.json")
        self.assertIn(r"C:\stars\a.json:1:", errors)
        self.assertIn(r"C:\stars\б.json:1:", errors)

    def test_a_path_of_over_260_characters(self):
        parts = ["folder " + "x" * 90] * 3
        DRIVE.joinpath(*parts).mkdir(parents=True)
        path = "\\".join(["C:", *parts, "long.json"])
        self.output_of("new", path)
        self.output_of("run", path)

    def test_what_cannot_be_written_is_reported(self):
        (DRIVE / "folder.png").mkdir()
        for path in (r"C:\missing\a.png", r"C:\folder.png", r"C:\a<b.png"):
            self.assertIn(f"cannot write {path}: ", self.error_of("render", LESSON, "--out", path))
        self.assertEqual(list(DRIVE.glob(".acklab-*")), [])

    def test_a_read_only_file_is_not_replaced(self):
        (DRIVE / "kept.png").write_text("old")
        (DRIVE / "kept.png").chmod(0o444)
        self.assertIn("cannot write", self.error_of("render", LESSON, "--out", r"C:\kept.png"))
        self.assertEqual((DRIVE / "kept.png").read_text(), "old")


class Screen(WineTest):
    def open_window(self, *arguments, cwd=ROOT, title="A lesson for the tests"):
        process = start("wine", program("acklab.exe"), LESSON, "--seed", "1", *arguments, cwd=cwd)
        self.addCleanup(process.kill)
        window = xdotool("search", "--sync", "--onlyvisible", "--name", title)
        xdotool("windowfocus", "--sync", window.strip())
        return process, window.strip()

    def test_real_keys_and_clicks_answer_a_question(self):
        process, window = self.open_window()
        xdotool("mousemove", "--window", window, "1270", "860", "click", "1")
        xdotool("key", "End", "Return", "1", "Return", "End", "Return", "ctrl+q")
        self.assertEqual(process.wait(LIMIT_S), 0)
        self.assertIn("What becomes of them?", (data_folder() / "progress.json").read_text())

    def test_a_scaled_display_gets_more_pixels(self):
        def set_dpi(dpi):
            run("wine", "reg", "add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t",
                "REG_DWORD", "/d", str(dpi), "/f").check_returncode()
            stop_wine()
            start_wine()

        self.addCleanup(set_dpi, 96)
        set_dpi(144)
        process, window = self.open_window("--size", "1024x640")
        self.assertIn("1536x960", xdotool("getwindowgeometry", window))
        xdotool("key", "ctrl+q")
        self.assertEqual(process.wait(LIMIT_S), 0)

    def test_chinese_and_japanese_come_from_a_font_of_the_system(self):
        def picture_of(title):
            lesson = json.loads(LESSON.read_bytes())
            (DRIVE / "cjk.json").write_text(json.dumps({**lesson, "title": title}))
            self.output_of("render", r"C:\cjk.json", "--page", "1", "--out", r"C:\cjk.png")
            return (DRIVE / "cjk.png").read_bytes()

        # With no font, every character is the same box. Wine has none of the fonts of Windows, so
        # a free one takes the name of one.
        self.assertTrue(picture_of("确认です") == picture_of("消息ます"))
        shutil.copy(CJK_FONT, DRIVE / "windows/Fonts/msyh.ttc")
        self.assertFalse(picture_of("确认です") == picture_of("消息ます"))

    def test_the_sandbox_saves_in_a_cyrillic_folder(self):
        folder = DRIVE / "Песочница"
        folder.mkdir()
        process, _ = self.open_window("--sandbox", "--set", "seed=77", cwd=folder, title=" - acklab")
        xdotool("key", "Return", "ctrl+s", "Return", "ctrl+q")
        self.assertEqual(process.wait(LIMIT_S), 0)
        self.assertEqual([json.loads(path.read_bytes())["scenario"]["seed"]
                          for path in folder.iterdir()], [77])
        self.assertEqual(list(data_folder().glob("recovery/*")), [])


class Console(WineTest):
    def test_it_takes_and_shows_any_script(self):
        """On a terminal of Linux, wine gives the program a console of Windows."""
        terminal, program_side = pty.openpty()
        self.addCleanup(os.close, terminal)
        tty.setraw(program_side)  # wine does this only at the first read, and we may type before it
        termios.tcsetwinsize(terminal, (200, 200))
        process = start("wine", program(), "play", LESSON, start_new_session=True,
                        **dict.fromkeys(("stdin", "stdout", "stderr"), program_side))
        self.addCleanup(process.kill)
        os.close(program_side)

        def wait_for(text):
            shown = b""
            while text.encode() not in shown:
                self.assertTrue(select.select([terminal], [], [], LIMIT_S)[0], shown)
                shown += os.read(terminal, 4096)

        wait_for("Enter:")
        os.write(terminal, "crash рабочий\r".encode())
        wait_for('"рабочий"')  # in the quotes of the reply, which knows no such client
        os.write(terminal, b"quit\r")
        self.assertEqual(process.wait(LIMIT_S), 0)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    unittest.main()
