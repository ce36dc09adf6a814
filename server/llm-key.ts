/** The LLM's key. It is taken out of the environment as the program starts, so that no process of users' LFs inherits it. */
export const KEY_FROM_ENVIRONMENT = process.env.LFLENS_LLM_KEY?.trim() || undefined;
delete process.env.LFLENS_LLM_KEY;
