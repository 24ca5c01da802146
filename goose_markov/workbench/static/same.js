// Comparing values that can be written as JSON. The order of an object's keys counts.

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
