// Importing this defines <tercet-player>.
import './view/player.ts';
