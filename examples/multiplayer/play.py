"""Starts the server and two clients on loopback, and prints what each of them said.

    python3 play.py SERVER CLIENT
"""

import subprocess
import sys


def main(server_program, client_program):
    processes = {}

    def start(name, *command):
        processes[name] = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        return processes[name]

    try:
        port = start("server", server_program).stdout.readline().strip()
        start("alice", client_program, port, "throw")
        start("bob", client_program, port, "watch")
        for name, process in processes.items():
            for line in process.communicate(timeout=60)[0].splitlines():
                print(f"{name}: {line}")
        return any(process.returncode for process in processes.values())
    finally:
        for process in processes.values():
            process.kill()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
