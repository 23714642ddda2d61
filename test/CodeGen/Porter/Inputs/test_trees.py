import fcntl
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from small_tree import command, make, port, read, write

MARK, PAD = "lib/Extra/Mark.cpp", "lib/Target/Toy/ToyPad.cpp"


class Trees(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(suffix=" with spaces")
        self.addCleanup(folder.cleanup)
        self.top = Path(folder.name).resolve()
        self.root = make(self.top / "project/llvm")

    def port(self, source, *options, status=0, **more):
        done = port(self.root, source, *options, **more)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def get_ported(self, source):
        other = make(self.top / "plain/llvm")
        self.assertEqual(port(other, source, "--in-place").returncode, 0)
        return read(other)

    def test_any_name_for_the_source_gives_the_same_port(self):
        self.port("../ToyPad.cpp", "--in-place", cwd=self.root / "lib/Target/Toy/Parser")
        self.assertEqual(read(self.root), self.get_ported(PAD))
        self.assertIn("DEPENDENCY(ToyPadLegacy)",
                      (self.root / "lib/Target/Toy/Parser/Parser.cpp").read_text())

    def test_a_patch_from_the_build_folder_applies(self):
        done = self.port(f"../{MARK}", cwd=self.root / "build")
        self.assertIn(f"apply the patch in '{self.root}'", done.stderr)
        subprocess.run(["git", "apply"], input=done.stdout, text=True, cwd=self.root, check=True)
        self.assertEqual(read(self.root), self.get_ported(MARK))

    def test_a_backend_that_is_a_link(self):
        link = self.root / "lib/Target/Toy"
        link.symlink_to(link.rename(self.top / "Toy"))
        self.port(PAD, "--in-place")
        self.assertTrue(link.is_symlink())
        self.get_ported(PAD)
        self.assertEqual(read(self.top / "Toy"), read(self.top / "plain/llvm/lib/Target/Toy"))

    def test_links_owners_and_modes_survive(self):
        source, twin = self.root / MARK, self.root / "lib/Passes/Twin.cc"
        twin.hardlink_to(self.root / "include/Makers.h")
        source.chmod(0o751)
        if os.geteuid() == 0:
            os.chown(source, 1234, 1234)
        before = source.stat()
        self.port(MARK, "--in-place")
        self.assertEqual(source.stat()[:6], before[:6])
        self.assertEqual(twin.stat().st_nlink, 2)
        self.assertIn("createMarkLegacyPass", twin.read_text())

    def test_a_read_only_file_stops_all(self):
        (self.root / "include/Makers.h").chmod(0o444)
        before = read(self.root)
        self.assertIn("Makers.h': it is read-only", self.port(MARK, "--in-place", status=2).stderr)
        self.assertEqual(read(self.root), before)

    def test_callers_beside_the_tree(self):
        callers = {"clang/Use.cc": "createMarkPass();\n", "llvm/bin/Use.hpp": "createMarkPass();\n"}
        write(self.root.parent, callers)
        copy = read(make(self.root.parent / "copy"))
        self.assertIn("Use.cc' still has createMarkPass", self.port(MARK).stderr)
        (self.root.parent / ".git").mkdir()
        self.port(MARK, "--in-place")
        for name in callers:
            self.assertEqual((self.root.parent / name).read_text(), "createMarkLegacyPass();\n")
        self.assertEqual(read(self.root.parent / "copy"), copy)
        self.assertEqual((self.root / "build/Copy.cpp").read_text(), "createMarkPass();\n")

    def test_callers_that_are_only_named(self):
        kept = {".tools/Dot.cpp": "createMarkPass();\n",
                "other/Own.h": "namespace other { Pass *createMarkPass(); }\n",
                "other/Own.cpp": "auto P = createMarkPass();\n",
                "llvm/lib/Text.cpp": 'auto Name = "createMarkPass";\n'}
        renamed = {"other/Use.CPP": "llvm::createMarkPass();\n",
                   "llvm/lib/K.hip": "createMarkPass();\n"}
        write(self.root.parent, {**kept, **renamed})
        (self.root.parent / ".git").mkdir()
        with tempfile.TemporaryDirectory() as outside:
            Path(outside, "Linked.cpp").write_text("createMarkPass();\n")
            (self.root / "lib/Vendor").symlink_to(outside)
            said = self.port(MARK, "--in-place").stderr
            self.assertEqual(Path(outside, "Linked.cpp").read_text(), "createMarkPass();\n")
        self.assertIn("Linked.cpp' still has createMarkPass", said)
        for name, text in kept.items():
            self.assertEqual((self.root.parent / name).read_text(), text)
            self.assertIn(f"{name}' still has createMarkPass", said)
        for name in renamed:
            self.assertIn("createMarkLegacyPass", (self.root.parent / name).read_text())

    def test_comments_and_strings_are_not_code(self):
        toy, source = self.root / "lib/Target/Toy", self.root / PAD
        source.write_text(source.read_text().replace("llvm::createToyPadPass", "makePad"))
        write(toy, {
            "Toy.h": "namespace llvm {\nstruct PassRegistry;\n"
                     "void initializeToyPadPass(PassRegistry &);\n} // namespace llvm\n"
                     '/* As in {\n} */\nconst char *const Help = R"(\n})";\n',
            "ToyPassRegistry.def": '/*\nMACHINE_FUNCTION_PASS("zip", ZipPass())\n'
                                   "#undef MACHINE_FUNCTION_PASS\n*/\n"
                                   "#undef MACHINE_FUNCTION_PASS\n"})
        self.port(PAD, "--in-place")
        self.assertRegex((toy / "Toy.h").read_text(),
                         r"(?s)namespace llvm {.*class ToyPadPass .*} // namespace llvm")
        self.assertIn('*/\nMACHINE_FUNCTION_PASS("toy-pad", ToyPadPass())\n#undef',
                      (toy / "ToyPassRegistry.def").read_text())

    def test_a_name_in_a_comment_or_string_is_no_call(self):
        texts = {"other/Use.cpp": "// Pass *createMarkPass();\nauto P = createMarkPass();\n",
                 "llvm/lib/Quote.cpp": '/* " */ auto P = createMarkPass();\n'}
        raw = 'auto Text = R"(\ncreateMarkPass();\n)";\n'
        write(self.root.parent, {**texts, "llvm/lib/Raw.cpp": raw})
        (self.root.parent / ".git").mkdir()
        self.assertIn("Raw.cpp' still has createMarkPass", self.port(MARK, "--in-place").stderr)
        self.assertEqual((self.root / "lib/Raw.cpp").read_text(), raw)
        for name, text in texts.items():
            self.assertEqual((self.root.parent / name).read_text(),
                             text.replace("MarkPass", "MarkLegacyPass"))

    def test_a_constructor_on_one_line_keeps_its_statement(self):
        source = self.root / MARK
        source.write_text(source.read_text().replace(
            "Mark() : MachineFunctionPass(ID) {}", "int Level;\n  Mark();").replace(
            "char Mark::ID = 0;",
            "char Mark::ID = 0;\nMark::Mark() : MachineFunctionPass(ID) { Level = 2; }"))
        self.port(MARK, "--in-place")
        self.assertIn("MarkImpl() { Level = 2; }", source.read_text())

    def test_two_ports_take_turns(self):
        lock = os.open(self.root, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        ports = [subprocess.Popen(command(self.root, source, "--in-place"), cwd=self.root,
                                  stderr=subprocess.PIPE, text=True)
                 for source in (MARK, "lib/Extra/Stamp.cpp")]
        for each in ports:
            self.assertIn("waiting for another port", each.stderr.readline())
        os.close(lock)
        for each in ports:
            each.communicate()
            self.assertEqual(each.returncode, 0)
        self.assertIn("createMarkLegacyPass(), createStampLegacyPass()",
                      (self.root / "lib/Passes/PassBuilder.cpp").read_text())

    def test_an_edit_meanwhile_is_kept(self):
        # The porter has read the source by the time that clang opens this pipe.
        pipe = self.top / "pause.h"
        os.mkfifo(pipe)
        running = subprocess.Popen([*command(self.root, MARK, "--in-place"), "-include", pipe],
                                   cwd=self.root, stderr=subprocess.PIPE, text=True)
        with open(pipe, "w"), open(self.root / MARK, "a") as source:
            pipe.unlink()
            pipe.touch()
            source.write("// mine\n")
            source.flush()
            edited = read(self.root)
        self.assertIn("has changed since the port read it", running.communicate()[1])
        self.assertEqual((running.returncode, read(self.root)), (2, edited))


unittest.main()
