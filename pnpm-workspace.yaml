packages:
  - packages/*
  - adapters/*

engineStrict: true
updateNotifier: false

allowBuilds:
  esbuild: false

# Later versions of these need Node 22.
overrides:
  "@octokit/request": 10.0.14
  strip-json-comments@5: 5.0.3
