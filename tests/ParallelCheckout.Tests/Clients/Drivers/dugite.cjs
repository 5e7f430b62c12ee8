// Runs the arguments as GitHub Desktop does, and prints how dugite classes the result.
const { exec, parseError, GitError } = require('dugite');

exec(process.argv.slice(2), process.cwd()).then(({ exitCode, stdout, stderr }) => {
  const error = exitCode === 0 ? null : parseError(stderr) ?? parseError(stdout);
  console.log(JSON.stringify({ exitCode, error: GitError[error] ?? 'none', stdout, stderr }));
});
