#!/usr/bin/env node
// What clients start.
import { load } from "./launcher.js";

// stdout carries the protocol, so a stray console.log, yours or a library's, goes to stderr.
const { stdout } = process;
Object.defineProperty(process, "stdout", { get: () => process.stderr });

const { serve } = await load("src/stdio.ts", "dist/stdio.js");
await serve(stdout);
