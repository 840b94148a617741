export const X_BIT = 0x20000;
const WRITE_I = 0x100;

const numbered = (stem: string, sizes = '1234'): string => [...sizes].map((size) => `Convert${stem}${size}`).join(' ');

/** Runs of SWIs in RISC OS 3.1: the first number, the prefix, and the names. */
const CHUNKS: readonly (readonly [number, string, string])[] = [
  [
    0,
    'OS',
    `WriteC WriteS Write0 NewLine ReadC CLI Byte Word File Args BGet BPut GBPB Find ReadLine Control GetEnv Exit SetEnv
    IntOn IntOff CallBack EnterOS BreakPt BreakCtrl UnusedSWI UpdateMEMC SetCallBack Mouse Heap Module Claim Release
    ReadUnsigned GenerateEvent ReadVarVal SetVarVal GSInit GSRead GSTrans BinaryToDecimal FSControl ChangeDynamicArea
    GenerateError ReadEscapeState EvaluateExpression SpriteOp ReadPalette ServiceCall ReadVduVariables ReadPoint UpCall
    CallAVector ReadModeVariable RemoveCursors RestoreCursors SWINumberToString SWINumberFromString ValidateAddress
    CallAfter CallEvery RemoveTickerEvent InstallKeyHandler CheckModeValid`,
  ],
  [
    0x40,
    'OS',
    `ChangeEnvironment ClaimScreenMemory ReadMonotonicTime SubstituteArgs PrettyPrint Plot WriteN AddToVector WriteEnv
    ReadArgs ReadRAMFsLimits ClaimDeviceVector ReleaseDeviceVector DelinkApplication RelinkApplication HeapSort
    ExitAndDie ReadMemMapInfo ReadMemMapEntries SetMemMapEntries AddCallBack ReadDefaultHandler SetECFOrigin SerialOp
    ReadSysInfo Confirm ChangedBox CRC ReadDynamicArea PrintChar ChangeRedirection RemoveCallBack FindMemMapEntries
    SetColour`,
  ],
  [0xc0, 'OS', 'ConvertStandardDateAndTime ConvertDateAndTime'],
  [
    0xd0,
    'OS',
    `${numbered('Hex', '12468')} ${numbered('Cardinal')} ${numbered('Integer')} ${numbered('Binary')}
    ${numbered('SpacedCardinal')} ${numbered('SpacedInteger')}
    ConvertFixedNetStation ConvertNetStation ConvertFixedFileSize ConvertFileSize`,
  ],
  [0x400c0, 'Wimp', 'Initialise CreateWindow CreateIcon DeleteWindow DeleteIcon OpenWindow CloseWindow Poll'],
  [0x40140, 'Sound', 'Configure Enable Stereo Speaker'],
  [
    0x40180,
    'Sound',
    'Volume SoundLog LogScale InstallVoice RemoveVoice AttachVoice ControlPacked Tuning Pitch Control AttachNamedVoice',
  ],
  [0x40240, 'ADFS', 'DiscOp HDC Drives FreeSpace Retries DescribeDisc'],
  [0x42700, 'Squash', 'Compress Decompress'],
  [0x80680, 'SharedCLibrary', 'LibInitAPCS_A LibInitAPCS_R LibInitModule'],
];

let names: Map<number, string> | undefined;

function allNames(): Map<number, string> {
  return (names ??= new Map(
    CHUNKS.flatMap(([first, prefix, list]) => list.split(/\s+/).map((name, at) => [first + at, `${prefix}_${name}`])),
  ));
}

export function isWriteI(number: number): boolean {
  return number >> 8 === 1;
}

/** As OS_SWINumberToString spells it. A SWI of a known module that has no name goes by its offset. */
export function swiName(swi: number): string | undefined {
  const number = swi & ~X_BIT;
  let name = allNames().get(number);
  if (isWriteI(number)) {
    const byte = number & 0xff;
    name = `OS_WriteI+${byte >= 32 && byte < 127 ? `"${String.fromCharCode(byte)}"` : byte}`;
  } else if (name === undefined && number > 0xff) {
    const chunk = CHUNKS.find(([first]) => first === (number & ~63));
    name = chunk && `${chunk[1]}_${number & 63}`;
  }
  return name && swi & X_BIT ? `X${name}` : name;
}

export function swiNumber(name: string): number | undefined {
  const plain = name.replace(/^X/, '');
  let number = plain === 'OS_WriteI' ? WRITE_I : [...allNames()].find(([, known]) => known === plain)?.[0];
  const [, prefix, offset] = /^(\w+)_(\d\d?)$/.exec(plain) ?? [];
  const chunk = CHUNKS.find(([first, known]) => first > 0xff && known === prefix);
  if (chunk && +offset < 64) number = chunk[0] + +offset;
  return number === undefined || plain === name ? number : number | X_BIT;
}
