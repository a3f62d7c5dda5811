// Starter code for the console. Each works on any experiment.
export const SNIPPETS = {
  read: `print(lab.weights)

# The vector that stands for the prompt's last character
character = lab.prompt[-1]
row = lab.vocabulary.index(character) if character in lab.vocabulary else 0
lab.weights["embed.token"][row].round(2)`,

  attend: `# Layer 1, head 1: where does the last character look?
x = lab.activations()["blocks.0.ln1.out"]  # (T, C)
D = lab.config.width // lab.config.heads
q = x[-1] @ lab.weights["blocks.0.attn.query"][:, :D]
k = x @ lab.weights["blocks.0.attn.key"][:, :D]

scores = k @ q / np.sqrt(D)
exps = np.exp(scores - scores.max())
print("by hand:", (exps / exps.sum()).round(3))
print("the lab:", lab.attention()[0, 0, -1].round(3))`,

  edit: `# With no queries every score is 0, so attention spreads evenly.
# Watch the figures change, then press Undo.
lab.weights["blocks.0.attn.query"][:] = 0`,
};
