// The end models' thread has no encoder of its own, and asks the main thread for vectors through a port.
import { once } from "node:events";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { Job } from "../core/job.ts";
import { InputError, messageOf } from "../core/problem.ts";
import type { PictureFinder, RunningEncoder } from "../encoder/open.ts";
import type { Encoder } from "../end-model/learner.ts";

export type EncoderHead = Omit<Encoder, "embed">;

interface Request {
  texts: readonly string[];
  showsProgress: boolean;
  replyTo: MessagePort;
}

/** Gives the port for the thread. The encoder is closed when the thread ends. */
export function lendEncoder(encoder: RunningEncoder, { signal, report }: Job, pictures?: PictureFinder): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const { width } = encoder;
  port1.on("close", encoder.close).on("message", ({ texts, showsProgress, replyTo }: Request) => {
    const vectors = new Float32Array(texts.length * width);
    const job = { signal, report: showsProgress ? report : undefined };
    encoder
      .embedEach(texts, (index, vector) => vectors.set(vector, index * width), job, { keep: true, pictures })
      .then(
        () => replyTo.postMessage(vectors, [vectors.buffer]),
        (error: unknown) => replyTo.postMessage(messageOf(error)),
      );
  });
  port1.unref();
  return port2;
}

export function borrowEncoder(head: EncoderHead, port: MessagePort): Encoder {
  const { width } = head;
  return {
    ...head,
    async embed(texts, { report }) {
      const { port1, port2: replyTo } = new MessageChannel();
      port.postMessage({ texts, showsProgress: report !== undefined, replyTo } satisfies Request, [replyTo]);
      const [reply] = (await once(port1, "message")) as [Float32Array | string];
      port1.close();
      if (typeof reply === "string") throw new InputError(reply);
      return texts.map((_, index) => reply.subarray(index * width, (index + 1) * width));
    },
  };
}
