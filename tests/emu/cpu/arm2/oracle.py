"""Runs ARM sequences on Unicorn. Reads a JSON list of {words, registers, flags}; prints R0-R14 and NZCV for each."""
import json
import struct
import sys

from unicorn import UC_ARCH_ARM, UC_MODE_ARM, Uc, arm_const

REGISTERS = [getattr(arm_const, f"UC_ARM_REG_R{number}") for number in range(15)]
STATUS = arm_const.UC_ARM_REG_CPSR
USER_MODE = 0x10

cpu = Uc(UC_ARCH_ARM, UC_MODE_ARM)
cpu.mem_map(0, 1 << 24)
results = []
start = 0
for case in json.load(sys.stdin):
    code = struct.pack(f"<{len(case['words'])}I", *case["words"])
    cpu.mem_write(start, code)
    cpu.reg_write(STATUS, case["flags"] << 28 | USER_MODE)
    for register, value in zip(REGISTERS, case["registers"]):
        cpu.reg_write(register, value)
    cpu.emu_start(start, start + len(code))
    results.append([cpu.reg_read(register) for register in REGISTERS] + [cpu.reg_read(STATUS) >> 28])
    start += len(code) + 4
json.dump(results, sys.stdout)
