import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import './theme.css';
import './layout.css';
import './cards.css';
import './evidence.css';

const place = document.getElementById('board');
if (place) createRoot(place).render(<App />);
