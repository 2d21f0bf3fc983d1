# Clients start the server with plain `node`, which cannot read Plug'n'Play.
nodeLinker: node-modules
