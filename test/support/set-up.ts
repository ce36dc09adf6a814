export { installWheelEnv as setup } from "../../scripts/python-env.ts";
