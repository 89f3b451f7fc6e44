"""mien check."""

import unittest

from program import ProgramTest

SIDE = 40


def index(column, row, half=0):
    return (half * SIDE + row) * SIDE + column


class Check(ProgramTest):
    """The base is two grids, in units of one cell, that meet in a seam."""

    example = "pipeline"

    def setUp(self):
        super().setUp()
        cells = [(c, r, h) for h in (0, 1) for r in range(SIDE) for c in range(SIDE)]
        self.base = "".join(f"v {c + h * (SIDE - 1)} {r} 0\n" for c, r, h in cells) + "vn 0 0 1\n"
        for c, r, h in cells:
            if c + 1 < SIDE and r + 1 < SIDE:
                corners = (
                    index(c, r, h),
                    index(c + 1, r, h),
                    index(c + 1, r + 1, h),
                    index(c, r + 1, h),
                )
                self.base += "f " + " ".join(f"{corner + 1}//1" for corner in corners) + "\n"
        self.write("base.obj", self.base)

    def found(self, targets, options="", status=0):
        for name, moves in targets.items():
            self.write(
                f"{name}.target", "".join(f"{vertex} 0 0 {z}\n" for vertex, z in moves.items())
            )
        self.line = (
            "check base.obj " + " ".join(f"{name}.target" for name in targets) + " " + options
        )
        self.report = self.json(self.line, status)
        self.text = self.shell(self.line, status).stdout.decode()
        return {(finding["kind"], finding["name"]) for finding in self.report["findings"]}

    def test_sound_targets_raise_no_alarm(self):
        everything = dict.fromkeys(range(2 * SIDE * SIDE), 1e4)
        seam = {index(SIDE - 1, 5): 2, index(0, 5, 1): 2}
        self.assertEqual(
            self.found({"bump": {index(5, 5): 3}, "seam": seam, "away": everything}), set()
        )
        self.assertIn("3 targets, and nothing is wrong", self.text)

    def test_each_fault_is_named(self):
        left, right = index(SIDE - 1, 5), index(0, 5, 1)
        targets = {
            "empty": {},
            "noise": {7: 1e-9},
            "eye_L": {index(5, 5): 1},
            "EyeL": {index(6, 5): 1},
            "copy": {index(5, 5): 1, 9: 0},
            "tear": {right: 0.5},
            "lips": {left: 1, right: -1},
            "spike": {index(9, 9): 30},
        }
        wanted = {
            ("empty", "empty"),
            ("empty", "noise"),
            ("similar_name", "EyeL"),
            ("duplicate", "copy"),
        }
        wanted |= {("torn_seam", "tear"), ("opened_seam", "lips"), ("stray_delta", "spike")}
        self.assertEqual(self.found(targets, "--scale 0.01"), wanted)
        self.assertIn(f"tear: 5 mm at vertex {right}\n", self.text)
        self.assertIn("copy: the same as eye_L\n", self.text)

    def test_a_stray_in_the_base(self):
        self.write("base.obj", self.base + "v 0 1e5 0\n")
        self.assertEqual(self.found({}), {("stray_vertex", "base")})

    def test_only_targets_that_turn_the_surface_miss_their_normals(self):
        targets = {"bump": {index(5, 5): 1}, "shift": dict.fromkeys(range(2 * SIDE * SIDE), 1)}
        self.assertEqual(self.found(targets, "--normals skip"), {("no_normals", "bump")})

    def test_colliding_names(self):
        self.shell("convert tent.obj lean.obj raise.target -o tent.glb")
        (self.folder / "tent.glb").write_bytes(
            self.read("tent.glb").replace(b'"raise"', b'"lean" ')
        )
        (finding,) = self.json("check tent.glb")["findings"]
        self.assertEqual((finding["kind"], finding["name"]), ("colliding_name", "lean"))

    def test_arkit_and_a_take(self):
        self.write("take.csv", "time,JawOpen,EyeBlinkLeft,TongueOut\n0,0,0.25,0\n1,1,0.25,1\n")
        targets = {"jawOpen": {50: 1}, "eyeBlink_L": {51: 1}, "wink": {52: 1}}
        wanted = {
            ("dead_column", "EyeBlinkLeft"),
            ("unmatched_column", "TongueOut"),
            ("undriven", "wink"),
        }
        self.assertEqual(self.found(targets, "--take take.csv"), wanted)
        self.assertEqual(self.report["arkit"]["present"], ["eyeBlinkLeft", "jawOpen"])
        self.assertEqual(len(self.report["arkit"]["missing"]), 50)

    def test_only_errors_exit_1(self):
        self.assertIn(
            ("take_drives_nothing", "wind"), self.found({"wink": {52: 1}}, "--take wind.csv", 1)
        )
        self.shell("check missing.glb", 1)
        self.shell("check tent.obj --take missing.csv", 1)

    def test_long_lists_are_cut_short(self):
        self.assertEqual(len(self.found({f"empty{n}": {} for n in range(100)})), 100)
        self.assertIn("and 88 more", self.text)
        self.assertLess(len(self.text.splitlines()), 15)

    def test_it_ends_with_memory_and_the_error_in_millimetres(self):
        self.shell("convert builtin:cube --tolerance 0.001 -o cube.mien")
        for line in ("check builtin:cube --tolerance 0.001", "check cube.mien"):
            report = self.json(line)
            self.assertTrue(0.1 < report["worst_error"] <= 1 and report["unit"] == "mm", report)
            self.assertLess(report["packed_bytes"], report["dense_bytes"])
            self.assertRegex(self.shell(line).stdout.decode(), r"packed\.\nWorst error .* mm\.\n$")


if __name__ == "__main__":
    unittest.main()
