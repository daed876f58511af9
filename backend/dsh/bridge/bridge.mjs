export const name = "aoci-tray-bridge"
export function apply() {}
