import * as v from 'valibot';
import type { Clock } from '../../../core/clock.ts';
import { listOf, whole } from '../../../core/shapes.ts';
import type { Stateful, StateFields } from '../../../core/state.ts';
import { IOC_BASE, IocRegister, Irq, type Ioc } from '../../board/ioc.ts';
import type { Dispatcher } from '../core/dispatcher.ts';
import type { Environment } from '../core/environment.ts';
import { OsError, systemHeapFull } from '../core/errors.ts';
import type { InterruptController, Interrupts } from '../core/interrupts.ts';
import { ROUTINE_FIELDS, type Routine } from '../core/state.ts';
import { Stub } from '../core/stubs.ts';
import type { Services } from '../core/swi-table.ts';
import { Vector, type Vectors } from '../core/vectors.ts';

/** A device's number is its bit in IOC. */
const DEVICE_COUNT = 16;
/** Any other comes after these. A program that passes one of them on still has its own to serve afterwards. */
const MOST_URGENT_FIRST = [Irq.SoundBuffer, Irq.Flyback, Irq.Timer0, Irq.KeyboardReceived];
const MOST_CLAIMS = 32;
/** Finding the device, and going to its handler and back. */
const IRQ_CYCLES = 60;

type Claim = Routine & { readonly device: number };
const CLAIMS = listOf(v.strictObject({ ...ROUTINE_FIELDS, device: whole(0, DEVICE_COUNT - 1) }), MOST_CLAIMS);

interface Parts {
  readonly clock: Clock;
  readonly ioc: Ioc;
  readonly vectors: Vectors;
  readonly environment: Environment;
  readonly interrupts: Interrupts;
  readonly dispatcher: Dispatcher;
}

/** Finds which device has interrupted, and takes it to the newest of its handlers. The kernel's own are the oldest. */
export class IrqDriver implements InterruptController, Stateful {
  private readonly handlers = new Map<number, () => void>();
  private claims: Claim[] = [];

  constructor(private readonly parts: Parts) {
    parts.interrupts.controller = this;
    parts.vectors.own(Vector.UnknownIrq, () => this.disableUnknown());
    parts.dispatcher.enableInterruptsInWaits();
  }

  get services(): Services {
    const others = (r: Int32Array): Claim[] =>
      this.claims.filter(({ device, address, workspace }) => device !== r[0] || address !== r[1] || workspace !== r[2]);
    const checkDevice = (r: Int32Array): void => {
      if (r[0] >>> 0 >= DEVICE_COUNT) throw new OsError(0x1a2, 'Bad device number');
    };
    return {
      OS_ClaimDeviceVector: (r) => {
        checkDevice(r);
        if (others(r).length >= MOST_CLAIMS) throw systemHeapFull();
        this.claims = [{ device: r[0], address: r[1], workspace: r[2] }, ...others(r)];
      },
      OS_ReleaseDeviceVector: (r) => {
        checkDevice(r);
        if (others(r).length === this.claims.length) throw new OsError(0x1a3, 'Bad device release');
        this.claims = others(r);
      },
    };
  }

  /** Gives a device the kernel's handler, and enables it. */
  handle(device: Irq, handler: () => void): void {
    this.handlers.set(device, handler);
    this.enable(device, true);
  }

  enable(device: number, isEnabled: boolean): void {
    const { ioc } = this.parts;
    const register = device < 8 ? IocRegister.MaskA : IocRegister.MaskB;
    const mask = ioc.read(register);
    const bit = 1 << (device & 7);
    if (((mask & bit) !== 0) !== isEnabled) ioc.write(register, mask ^ bit);
  }

  acknowledge(device: Irq): void {
    this.parts.ioc.write(IocRegister.RequestA, 1 << device);
  }

  /** A program that has the hardware vector would not know this interrupt. Its calls wait for one that is passed on. */
  force(active: boolean): void {
    this.enable(Irq.Forced, active && !this.parts.environment.isHooked(Stub.Irq));
  }

  /** Offered each IRQ before the processor takes it. Returns true if no guest code need be called. */
  serveInPlace(): boolean {
    const { dispatcher, environment, interrupts } = this.parts;
    if (environment.isHooked(Stub.Irq) || interrupts.owesCalls) return false;
    let isServed = true;
    dispatcher.guard(() => {
      this.serveDevice();
      isServed = !interrupts.owesCalls;
      if (isServed) interrupts.runCallback();
    });
    return isServed;
  }

  serveDevice(): void {
    const { clock, interrupts, vectors } = this.parts;
    clock.spend(IRQ_CYCLES);
    const requests = this.requests();
    const device = MOST_URGENT_FIRST.find((urgent) => requests & (1 << urgent)) ?? 31 - Math.clz32(requests);
    const claim = this.claims.find((candidate) => candidate.device === device);
    const handler = this.handlers.get(device);
    const registers = [0, 0, 0, IOC_BASE];
    if (requests === 0) this.force(false);
    else if (claim) interrupts.request({ address: claim.address, workspace: claim.workspace, registers });
    else if (handler) handler();
    else if (vectors.isClaimed(Vector.UnknownIrq)) interrupts.request({ vector: Vector.UnknownIrq, registers });
    else this.disableUnknown();
  }

  syncState(state: StateFields): void {
    this.claims = state.data('claims', this.claims, CLAIMS);
  }

  private requests(): number {
    const { ioc } = this.parts;
    return (ioc.read(IocRegister.RequestA) & ~(1 << Irq.Forced)) | (ioc.read(IocRegister.RequestB) << 8);
  }

  /** A device that nothing serves would interrupt for ever. */
  private disableUnknown(): void {
    const requests = this.requests();
    for (let device = 0; device < DEVICE_COUNT; device++) {
      const isKnown = this.handlers.has(device) || this.claims.some((claim) => claim.device === device);
      if (requests & (1 << device) && !isKnown) this.enable(device, false);
    }
  }
}
