from support.drivers.opencode import OpenCode


class Kilo(OpenCode):
    program = "@kilocode/cli-linux-*/bin/kilo"
    name = "kilo"


DRIVER = Kilo()
