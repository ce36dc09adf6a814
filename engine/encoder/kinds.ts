// What differs between a sentence encoder and an image encoder, once their files are on this machine.
import { createHash } from "node:crypto";
import { messageOf } from "../core/problem.ts";
import { folderReader, readEncoderFiles, readNetwork } from "./files.ts";
import { loadNetwork, type Network } from "./network.ts";
import { basicSettings, statedSettings } from "./settings.ts";
import { type EncoderSource, PICTURE_FILES, type Reads } from "./source.ts";
import { knowsOnlyEnglish } from "./vocabulary.ts";

/** The files are whole, but ask for something that LF Lens can't do. */
export class UnusableSettings extends Error {}

export interface EncoderOnDisk {
  /** A hash of the files, which a download records on arrival. */
  checksum(): string;
  configure(source: EncoderSource): { fingerprint: string; knowsOnlyEnglish: boolean; load(): Promise<Network> };
}

/** Each throws the reason where the folder has no such encoder. */
export const encoderKinds: Record<Reads, (folder: string) => Promise<EncoderOnDisk>> = {
  async texts(folder) {
    const files = await readEncoderFiles(folder);
    const basic = basicSettings(files.configs);
    return {
      checksum: () => files.fingerprintWith(basic),
      configure({ savedFingerprint, prefix }) {
        const isBasic = savedFingerprint === files.fingerprintWith(basic);
        const settings = isBasic ? basic : usable(() => statedSettings(files.configs, prefix));
        return {
          fingerprint: files.fingerprintWith(settings),
          knowsOnlyEnglish: knowsOnlyEnglish(files.tokenizer),
          load: () => loadNetwork(files, settings),
        };
      },
    };
  },

  async pictures(folder) {
    const [{ preprocessingOf }, { loadPictureNetwork }] = await Promise.all([
      import("./pictures/preprocessing.ts"),
      import("./pictures/network.ts"),
    ]);
    const config = await folderReader(folder).readJson(PICTURE_FILES.preprocessor);
    if (!config) throw new Error(`it has no ${PICTURE_FILES.preprocessor.file}`);
    const model = await readNetwork(folder);
    // Saved models hold this hash.
    const fingerprint = createHash("sha256").update(model).update(JSON.stringify(config)).digest("hex");
    return {
      checksum: () => fingerprint,
      configure() {
        const preprocessing = usable(() => preprocessingOf(config));
        return { fingerprint, knowsOnlyEnglish: false, load: () => loadPictureNetwork(model, preprocessing) };
      },
    };
  },
};

function usable<Settings>(read: () => Settings): Settings {
  try {
    return read();
  } catch (error) {
    throw new UnusableSettings(messageOf(error));
  }
}
