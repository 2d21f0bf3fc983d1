# esbuild works without its install script. `pnpm approve-builds` allows those of other packages.
allowBuilds:
  esbuild: false
