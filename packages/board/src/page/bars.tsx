import { BarController, BarElement, CategoryScale, Chart, Legend, LinearScale, Tooltip } from 'chart.js';
import { type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react';

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Legend, Tooltip);

const darkMode = matchMedia('(prefers-color-scheme: dark)');

export interface BarsProps {
  title: string;
  labels: string[];
  /** `colour` names a variable of the style sheet. */
  series: { label: string; colour: string; values: number[] }[];
  isCount: boolean;
}

function onThemeChange(changed: () => void): () => void {
  darkMode.addEventListener('change', changed);
  return () => darkMode.removeEventListener('change', changed);
}

export function Bars(props: BarsProps): ReactNode {
  const { title, labels, series, isCount } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const isDark = useSyncExternalStore(onThemeChange, () => darkMode.matches);
  useEffect(() => {
    if (canvas.current === null) return;
    const style = getComputedStyle(canvas.current);
    const colour = (name: string): string => style.getPropertyValue(`--${name}`);
    Chart.defaults.color = colour('quiet');
    Chart.defaults.font.family = style.fontFamily;
    const datasets = series.map(({ label, colour: name, values }) => ({
      label,
      data: values,
      backgroundColor: colour(name),
      borderRadius: 3,
      maxBarThickness: 36,
    }));
    const chart = new Chart(canvas.current, {
      type: 'bar',
      data: { labels, datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        plugins: {
          legend: { position: 'bottom', labels: { boxWidth: 10, boxHeight: 10 } },
        },
        scales: {
          x: { stacked: true, grid: { display: false }, ticks: { maxRotation: 0 } },
          y: {
            stacked: true,
            border: { display: false },
            grid: { color: colour('line') },
            ticks: { maxTicksLimit: 5, precision: isCount ? 0 : 2 },
          },
        },
      },
    });
    return () => chart.destroy();
  }, [JSON.stringify(props), isDark]);

  const inWords = labels.map(
    (name, index) => `${name}: ${series.map(({ label, values }) => `${values[index]} ${label}`).join(', ')}`,
  );
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <div className="chart">
        <canvas ref={canvas} role="img" aria-label={`${title}. ${inWords.join('. ')}`} />
      </div>
    </figure>
  );
}
