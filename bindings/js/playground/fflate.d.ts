// `scripts/build-web` puts the library here.

export * from "fflate";
