"""Makes standard output and error behave on Windows as they do elsewhere."""

import ctypes
import io
import os
import sys

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4

if sys.platform == "win32":
    import msvcrt

    def prepare_streams() -> None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Results are UTF-8. In a pipe, messages and help would be in a code page.
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        if sys.stdout and sys.stdout.isatty() and not _turn_on_styles(sys.stdout.fileno()):
            os.environ["NO_COLOR"] = "1"

    def _turn_on_styles(descriptor: int) -> bool:
        """Until it is asked to obey them, a console prints the codes for bold and colour."""
        kernel = ctypes.windll.kernel32
        console, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING)
        )
