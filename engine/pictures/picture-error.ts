/** One picture can't be read. The message is a clause, such as "it is empty", and its catcher names the picture. */
export class PictureError extends Error {}
