// Starts `symnfl lsp` for .nfl files.

const { commands, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  await exports.deactivate();
  const command = workspace.getConfiguration("symnfl").get("path");
  const documentSelector = ["file", "untitled"].map(scheme => ({ scheme, language: "nfl" }));
  client = new LanguageClient("symnfl", "symnfl", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

exports.activate = context => {
  context.subscriptions.push(
    commands.registerCommand("symnfl.restart", start),
    workspace.onDidChangeConfiguration(change => change.affectsConfiguration("symnfl.path") && start()),
  );
  // The client shows why a server did not start. The extension stays active, so that a new path can mend it.
  return start().catch(console.error);
};

exports.deactivate = () => client?.isRunning() && client.stop();
