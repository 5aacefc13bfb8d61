"""Several machines on the loopback addresses of a private network, with Debian's real Slurm or sshd."""

import contextlib
import ctypes
import fcntl
import os
import socket
import struct
import time
from collections.abc import Callable, Iterator

from support.image import Image
from support.machine import HOME, Machine

_NEW_NETWORK = 0x40000000
_SET_FLAGS, _SET_ADDRESS, _UP = 0x8914, 0x8916, 1
NAMES = ["head", *(f"gpu{number:02}" for number in range(1, 10))]
ADDRESSES = {name: f"127.0.0.{10 + number}" for number, name in enumerate(NAMES)}


@contextlib.contextmanager
def private_network() -> Iterator[None]:
    """What is started meanwhile can reach nothing but its own loopback addresses."""
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as outside:
        if libc.unshare(_NEW_NETWORK):
            raise OSError(ctypes.get_errno(), "cannot make a network namespace")
        try:
            with socket.socket() as handle:
                fcntl.ioctl(handle, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
                # Slurm resolves names with AI_ADDRCONFIG, which wants one address other than 127.0.0.1.
                address = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton(ADDRESSES["head"]))
                fcntl.ioctl(handle, _SET_ADDRESS, address)
            yield
        finally:
            libc.setns(outside.fileno(), _NEW_NETWORK)


def named(name: str, command: str) -> str:
    """A command for root that runs under its own host name."""
    return f"exec unshare --uts sh -c 'hostname {name} && exec {command}'"


def wait_until(condition: Callable[[], bool], what: Callable[[], str]) -> None:
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, what()
        time.sleep(0.1)


def _listens(name: str, port: int) -> bool:
    with socket.socket() as handle:
        return handle.connect_ex((ADDRESSES[name], port)) == 0


class Cluster:
    def __init__(self, image: Image, size: int) -> None:
        self.machines = {name: Machine(image) for name in NAMES[: size + 1]}
        self.head = self.machines["head"]
        self.nodes = {name: machine for name, machine in self.machines.items() if name != "head"}
        self.daemons: dict[str, int] = {}
        hosts = "".join(f"{address} {name}\n" for name, address in ADDRESSES.items())
        for machine in self.machines.values():
            machine.write("/etc/hosts", f"127.0.0.1 localhost {socket.gethostname()}\n{hosts}")
            machine.write("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n")

    def close(self) -> None:
        for machine in reversed(self.machines.values()):
            machine.close()

    def _serve(self, name: str, command: str, port: int) -> None:
        machine = self.machines[name]
        self.daemons[name] = machine.start(f"{named(name, command)} >/tmp/daemon.log 2>&1", "root").pid
        wait_until(lambda: _listens(name, port), lambda: machine.read("/tmp/daemon.log"))

    def start_ssh(self) -> None:
        key = f"{HOME}/.ssh/id_ed25519"
        self.head.write(
            f"{HOME}/.ssh/config", "StrictHostKeyChecking no\nLogLevel ERROR\nKexAlgorithms curve25519-sha256\n"
        )
        assert self.head.run(f"ssh-keygen -q -t ed25519 -N '' -f {key}").status == 0
        for name, node in self.nodes.items():
            node.write(f"{HOME}/.ssh/authorized_keys", self.head.read(f"{key}.pub"))
            node.write("/etc/ssh/host_key", self.head.read(key), 0o600)
            node.write("/etc/passwd", node.read("/etc/passwd") + "sshd:x:200:65534::/run/sshd:/usr/sbin/nologin\n")
            node.mkdir("/run/sshd")
            settings = f"ListenAddress {ADDRESSES[name]}\nHostKey /etc/ssh/host_key\nSubsystem sftp internal-sftp\n"
            node.write("/etc/ssh/sshd_config", settings)
            self._serve(name, "/usr/sbin/sshd -D -e", 22)

    def start_slurm(self, *more_settings: str) -> None:
        self.head.write("/etc/munge/test.key", os.urandom(128), 0o400)
        self.head.mkdir("/run/munge")
        self.head.start(
            "exec /usr/sbin/munged --foreground --force --key-file /etc/munge/test.key 2>/tmp/munge.log", "root"
        )
        wait_until(lambda: self.head.exists("/run/munge/munge.socket.2"), lambda: self.head.read("/tmp/munge.log"))
        ports = {name: 7000 + number for number, name in enumerate(self.nodes)}
        settings = [
            "ClusterName=test SlurmctldHost=head SlurmUser=root StateSaveLocation=/tmp/state SlurmdSpoolDir=/tmp/spool",
            "ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none MailProg=/bin/true",
            "SlurmdParameters=config_overrides ReturnToService=2 GresTypes=token SelectType=select/cons_tres",
        ]
        lines = " ".join([*settings, *more_settings]).split()
        lines += [f"NodeName={name} Port={port} CPUs=1 Gres=token:1" for name, port in ports.items()]
        lines += ["PartitionName=first Nodes=gpu01 Default=YES", "PartitionName=gpu Nodes=ALL"]
        for machine in self.machines.values():
            machine.write("/etc/slurm/slurm.conf", "\n".join(lines) + "\n")
            machine.write("/etc/slurm/gres.conf", "Name=token Count=1 Flags=CountOnly\n")
            machine.write("/etc/slurm/cgroup.conf", "CgroupPlugin=cgroup/v1\n")
            machine.mkdir("/tmp/spool")
            machine.mkdir("/tmp/state")
        self._serve("head", "/usr/sbin/slurmctld -D", 6817)
        for name, node in self.nodes.items():
            node.share(self.head.at("/run/munge"), "/run/munge")
            self._serve(name, "/usr/sbin/slurmd -D", ports[name])
        wait_until(lambda: set(self.head.run("sinfo -h -o %T").out.split()) <= {"idle", "drained"}, self.logs)

    def logs(self) -> str:
        return "\n".join(f"{name}:\n{self.machines[name].read('/tmp/daemon.log')}" for name in self.daemons)
