import { C, IRQ_DISABLE, SVC, V } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { OsError } from '../errors.ts';
import { DESKTOP_REFUSAL } from '../formats.ts';
import { defaultHandler, Handler } from '../kernel/environment.ts';
import { COMMAND_LINE, enterKernel, START_TIME, Stub } from '../kernel/stubs.ts';
import { Vector } from '../kernel/vectors.ts';
import type { Services } from './service.ts';

/** "ABEX" in R1 says that R2 holds a return code. */
const HAS_RETURN_CODE = 0x58454241;

/** Only some handlers have an R12, and fewer a buffer. The registers for what one lacks are left alone. */
function partsInUse(handler: number): number {
  if (handler >= Handler.Error && handler < Handler.Escape) return 3;
  return (handler >= Handler.Escape && handler < Handler.ExceptionRegisters) || handler === Handler.UpCall ? 2 : 1;
}

function callVector(os: Archimedes, vector: number, swi: number): void {
  enterKernel(os, swi);
  os.vectors.call(vector, Stub.SwiReturn);
}

/** The program's environment, vectors, events and timers. */
export const CONTROL_SWIS: Services = {
  OS_GetEnv: (os, r) => r.set([COMMAND_LINE, os.environment.handler(Handler.MemoryLimit)[0], START_TIME]),
  OS_Exit: (os, r) => os.environment.exit(r[1] === HAS_RETURN_CODE ? r[2] : 0),
  OS_GenerateError: ({ cpu }) => cpu.setFlag(V, true),
  OS_IntOn: ({ cpu }) => void (cpu.control &= ~IRQ_DISABLE),
  OS_IntOff: ({ cpu }) => void (cpu.control |= IRQ_DISABLE),
  OS_EnterOS: ({ cpu }) => cpu.setMode(SVC),

  OS_ChangeEnvironment: (os, r) => r.set(os.environment.change(r[0], r[1], r[2], r[3]).slice(0, partsInUse(r[0])), 1),

  OS_ReadDefaultHandler(os, r) {
    os.environment.handler(r[0]);
    r.set(defaultHandler(r[0]), 1);
  },

  OS_Control({ environment }, r) {
    [r[0], , r[1]] = environment.change(Handler.Error, r[0], 0, r[1]);
    [r[2]] = environment.change(Handler.Escape, r[2], 0, 0);
    [r[3]] = environment.change(Handler.Event, r[3], 0, 0);
  },

  OS_CallBack({ environment }, r) {
    [r[1], , r[0]] = environment.change(Handler.Callback, r[1], 0, r[0]);
  },

  OS_SetCallBack: ({ interrupts }) => void (interrupts.callbackWanted = true),
  OS_AddCallBack: (os, r) => os.interrupts.addCallback({ address: r[0], workspace: r[1] }),
  OS_RemoveCallBack: (os, r) => os.interrupts.removeCallback({ address: r[0], workspace: r[1] }),

  OS_AddToVector: (os, r) => os.vectors.add(r[0], r[1], r[2]),

  OS_Claim({ vectors }, r) {
    while (vectors.remove(r[0], r[1], r[2]));
    vectors.add(r[0], r[1], r[2]);
  },

  OS_Release({ vectors }, r) {
    if (!vectors.remove(r[0], r[1], r[2])) throw new OsError(0x1a1, 'Bad vector release');
  },

  OS_CallAVector: (os, r) => callVector(os, r[9], 0x34),

  OS_GenerateEvent(os, r) {
    const isEnabled = r[0] >>> 0 >= os.interrupts.enabledEvents.length || os.interrupts.enabledEvents[r[0]] > 0;
    os.cpu.setFlag(C, !isEnabled);
    if (isEnabled) callVector(os, Vector.Event, 0x22);
  },

  OS_ReadMonotonicTime: (os, r) => void (r[0] = os.time.monotonic),
  OS_CallAfter: (os, r) => os.time.addTickerEvent({ address: r[1], workspace: r[2] }, r[0], 0),
  OS_CallEvery: (os, r) => os.time.addTickerEvent({ address: r[1], workspace: r[2] }, r[0] + 1, r[0] + 1),
  OS_RemoveTickerEvent: (os, r) => os.time.removeTickerEvent({ address: r[0], workspace: r[1] }),

  Wimp_Initialise: (os) => os.monitor.fault(DESKTOP_REFUSAL, os.dispatcher.caller),
};
