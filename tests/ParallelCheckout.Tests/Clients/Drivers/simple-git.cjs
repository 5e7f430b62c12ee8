// Evaluates the argument with simple-git as "git", and prints what that parsed from the answer.
const { simpleGit } = require('simple-git');

const git = simpleGit({ binary: process.env.CLIENT_GIT, allowEnvironment: Object.keys(process.env) });

// The raw text is each program's own, and the remote's address is each twin's.
const parsed = (key, value) => (key === 'raw' || key === 'remoteMessages' ? undefined : value);

new Function('git', `return ${process.argv[2]}`)(git)
  .then(result => ({ ok: typeof result === 'string' ? 'text' : result }), error => ({ failed: error.git ?? true }))
  .then(conclusion => console.log(JSON.stringify(conclusion, parsed)));
