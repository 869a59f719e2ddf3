import { dlopen, type FFIFunction, type Library } from "bun:ffi";
import { installAdvice, type PackageName } from "../src/base/distribution";
import { Failure } from "../src/base/failure";

/** A system library's functions, opened on first use. When it is missing, the error names its package. */
export function lazyLibrary<Functions extends Record<string, FFIFunction>>(
  file: string,
  packageName: PackageName,
  functions: Functions,
): () => Library<Functions>["symbols"] {
  let library: Library<Functions> | undefined;
  return () => {
    try {
      library ??= dlopen(file, functions);
    } catch {
      throw new Failure(`${file} could not be loaded: ${installAdvice(packageName)}`);
    }
    return library.symbols;
  };
}
