// Each sound has a shape of its own: fouls are low and harsh, races rise, and a win is a fanfare.
// A note is [hertz, seconds], and 0 Hz is a rest.
const SOUNDS = {
  foul: ["sawtooth", [147, 0.45]],
  falseSlap: ["square", [311, 0.14], [220, 0.14], [156, 0.3]],
  race: ["triangle", [784, 0.08], [1175, 0.08], [1568, 0.3]],
  deadHeat: ["triangle", [880, 0.16], [0, 0.06], [880, 0.16]],
  win: ["triangle", [523, 0.14], [659, 0.14], [784, 0.14], [1047, 0.24], [784, 0.12], [1047, 0.6]],
  question: ["sine", [587, 0.14], [784, 0.3]],
  note: ["sine", [494, 0.2]],
  hint: ["sine", [1319, 0.07], [1760, 0.12]],
  beat: ["sine", [660, 0.12]],
  go: ["sine", [1320, 0.4]],
  deal: ["sine", [523, 0.09], [659, 0.09], [523, 0.09], [659, 0.16]],
  fault: ["square", [196, 0.18], [0, 0.1], [196, 0.18]],
};
const LOUDNESS = { sine: 0.6, triangle: 0.7, square: 0.2, sawtooth: 0.3 };

export function play(audio, sound) {
  const [type, ...notes] = SOUNDS[sound];
  let at = audio.currentTime;
  for (const [hertz, seconds] of notes) {
    if (hertz) {
      const [tone, volume] = [audio.createOscillator(), audio.createGain()];
      tone.type = type;
      tone.frequency.value = hertz;
      // A note that starts or stops at full strength clicks.
      volume.gain.setValueAtTime(0, at);
      volume.gain.linearRampToValueAtTime(LOUDNESS[type], at + 0.01);
      volume.gain.setTargetAtTime(0, at + seconds * 0.7, seconds * 0.08);
      tone.connect(volume).connect(audio.destination);
      tone.start(at);
      tone.stop(at + seconds);
    }
    at += seconds;
  }
}

export function speak(text) {
  if (!window.speechSynthesis) return;
  const { lang } = document.documentElement;
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { lang, rate: 1.1 });
  // Other voices need the internet, and send the players' names there.
  const voices = speechSynthesis.getVoices().filter((voice) => voice.localService && voice.lang.startsWith(lang));
  // Safari calls every voice the default, its joke voices too. Given none, it takes the system's for the language.
  const safari = speechSynthesis.getVoices().every((voice) => voice.default && voice.localService);
  if (!safari) utterance.voice = voices.find((voice) => voice.default) ?? voices[0] ?? null;
  speechSynthesis.speak(utterance);
}

export const hush = () => window.speechSynthesis?.cancel();
